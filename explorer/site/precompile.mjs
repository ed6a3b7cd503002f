// Run precompile.py in Pyodide: node precompile.mjs PYODIDE_FOLDER STAGE_FOLDER
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, stage] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/stage", stage);
pyodide.mountNodeFS(pyodide.runPython("import site; site.getsitepackages()[0]"), join(stage, "packages"));
try {
  pyodide.runPython("from explorer.site.precompile import write_archives; write_archives('/stage')");
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
