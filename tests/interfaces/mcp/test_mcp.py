import asyncio

from mcp import Client, StdioServerParameters

from testbed.households import TROUBLED, document, loan
from testbed.markets import Markets
from testbed.servers import GOTGAN, environment


async def converse(env):
    async with Client(StdioServerParameters(command=GOTGAN, args=["mcp", "--lang", "en"], env=env)) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert "monthly_payment" in str(tools["add_customer"].input_schema)
        assert "property_tax_base" in str(tools["calculate_health_premium"].input_schema)

        assert "write 0.041" in await call("add_customer", household=document(loans=[loan(rate=4.1)]))
        assert "no customer 9" in await call("simulate", customer_id=9)
        assert "valid dictionary" in await call("add_customer", household="a couple")
        customer = await call("add_customer", household=document(**TROUBLED))
        assert "takes no retirement_age" in await call("simulate", retirement_age=66, **customer)

        health = await call("diagnose", **customer)
        assert health["findings"][0]["evidence"][0] == {"kind": "row", "ref": "loans/0"}
        assert "카드론" in str(await call("explain", run_id=health["run_id"]))

        most = await call("solve", question="max_spending", confidence=0.9, **customer)
        simulation = await call("simulate", changes=most["changes"], **customer)
        assert simulation["success_probability"] >= 0.9
        assert all(figure["source"] for figure in simulation["figures"].values())

        # The National Pension Service's table for 2026: 1.29 × (3,193,511 + 3,000,000) ÷ 12, cut to ten won.
        fields = {"monthly_income": 3_000_000, "years": 20, "first_year": 2026, "on": "2026-08-01"}
        assert (await call("calculate_national_pension", fields=fields))["monthly_won"] == 665_800

        [quarter] = (await call("statements", company="ACME", quarters=1))["quarters"]
        assert quarter["items"]["revenue"]["filings"]


def test_an_assistant_gets_figures_with_their_sources_over_stdio(tmp_path):
    with Markets() as markets:
        asyncio.run(converse(environment(tmp_path, **markets.settings)))
