"""The mathematics. It knows nothing of files, figures or the web."""
