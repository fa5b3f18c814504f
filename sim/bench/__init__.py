"""`hitlab bench`: one page on which a design is edited, judged, tuned and saved.

`work` holds the files and the unsaved changes to them, and `results` the figures of a design.
Neither knows of the browser. `page` shows both, and `server` serves it.
"""
