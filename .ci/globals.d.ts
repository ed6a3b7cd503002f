// What Plotly and Dash put on the page.
declare var Plotly: any;
declare var React: any;
declare var dash_clientside: any;
declare var explorer: any;
// What the static site's build puts before its service worker.
declare const SITE: { version: string; pages: string[]; files: string[]; onDemand: string };
