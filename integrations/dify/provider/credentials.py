from typing import Any

from dify_plugin import ToolProvider
from dify_plugin.errors.tool import ToolProviderCredentialValidationError

from provider.server import NowlineError, call


class Credentials(ToolProvider):
    def _validate_credentials(self, credentials: dict[str, Any]) -> None:
        # One call tries the URL, the token and the zone.
        try:
            call(credentials, "now", {})
        except NowlineError as error:
            raise ToolProviderCredentialValidationError(str(error)) from None
