"""Results and query data as text and tables, shared by the terminal, the web pages and the API."""
