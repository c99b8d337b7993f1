"""The browser front end: the replay file and the live table. Python formats all text, and the page only draws it."""
