"""The console's pages. Each checks a right, asks the use cases, and fills a template."""
