"""HTML for a report and for a notebook. The templates are in `resources/report`."""
