"""One module of thin routes for each kind of thing. The work is in app.services."""
