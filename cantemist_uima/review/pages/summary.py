"""The registry's counts, as charts."""

from starlette.responses import Response

from cantemist_uima.cases.summary_tables import tables
from cantemist_uima.review.facets import Facets
from cantemist_uima.review.listing import Listing
from cantemist_uima.review.routing import Routes
from cantemist_uima.review.visit import Visit

routes = Routes()


@routes.page("/summary")
def summary(visit: Visit) -> Response:
    listing = Listing.of(visit)
    worded = tables(visit.registry.summary(listing.filter), visit.language, visit.schema)
    chosen = [text for text, _ in Facets(visit, listing.filter).described()]
    chosen += [visit.labels.say[f"tab_{status}"] for status in listing.filter.statuses]
    return visit.page("summary.html", tables={table.key: table for table in worded}, chosen=chosen, listing=listing)
