"""The Dash app: its layout, its pages and dialogs, and its routes."""
