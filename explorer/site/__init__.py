"""The static site: plain files that run this package in the browser. See docs/site.md."""
