"""The token view: its data, and its forms for the app, Jupyter, HTML and SVG."""
