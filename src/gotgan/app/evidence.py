"""The evidence graph's store."""

from pydantic import Field, SecretStr

from gotgan.app.core import App, wired
from gotgan.app.settings import Settings, SettingsGroup
from gotgan.app.storage import database
from gotgan.base.errors import Unavailable, needing_extra
from gotgan.base.telemetry import describe, log
from gotgan.storage.evidence.service import Evidence
from gotgan.storage.evidence.store import SqlEvidence


class GraphSettings(SettingsGroup):
    neo4j_url: str | None = Field(
        None, pattern=r"^(bolt|neo4j)(\+s|\+ssc)?://[^@]+$", description="Keeps evidence graphs in Neo4j"
    )
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str = "neo4j"


@wired
def evidence(app: App) -> Evidence:
    local, settings = SqlEvidence(database(app)), app.settings(GraphSettings)
    if settings.neo4j_url is None:
        return Evidence(local)
    with needing_extra("neo4j"):
        from gotgan.storage.evidence.graph_server import Neo4jEvidence
    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else None
    server = Neo4jEvidence(settings.neo4j_url, settings.neo4j_user, password, settings.neo4j_database)
    app.on_close(server.close)
    try:
        server.prepare()
    except Unavailable as error:
        if app.settings(Settings).environment == "production":
            raise
        log.warning("graph_fell_back_to_sql", **describe(error))
        return Evidence(local, server, fell_back=True)
    return Evidence(local, server)
