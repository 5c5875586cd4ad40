"""The names in a file of creatures, for the page to offer."""

from hitmath.api.inputs import ruleset
from hitmath.catalog.names import distinct
from hitmath.requests import Answer, Request


class ContentsRequest(Request, kw_only=True):
    statblock: str

    def answer(self) -> Answer:
        """Each name picks its creature when it is sent with the same `statblock`."""
        from hitmath.readers import read_creatures

        return {"names": list(distinct(read_creatures(self.statblock, ruleset(self.rules).words)))}
