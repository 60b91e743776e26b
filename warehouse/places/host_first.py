"""Results turned so that the host comes first."""

from footballrank.warehouse.schema.results import RESULTS
from footballrank.warehouse.sides import turned

# Joining by position keeps the order of the results without sorting all their columns.
MATCHES_QUERY = f"""
    SELECT r.* REPLACE ({turned(RESULTS.column_names)}, host_id IS NULL AS is_neutral), host_method, latitude, longitude
    FROM core.results r POSITIONAL JOIN (
        SELECT is_swapped, host_id, host_method, latitude, longitude
        FROM core.results LEFT JOIN core.hosts USING (match_id) LEFT JOIN core.venues USING (venue_id)
        ORDER BY results.rowid
    )
    WHERE host_method IS NOT NULL
"""
