"""A Scrapy downloader middleware that fetches only when botportal's gate says yes.

    DOWNLOADER_MIDDLEWARES = {"scrapy_gate.BotportalGate": 950}
    BOTPORTAL_ORIGIN = "http://127.0.0.1:8081"  # `botportal mirror`, or the portal
    BOTPORTAL_TOKEN = "…"                       # for the portal only
    BOTPORTAL_BOT = "ExampleBot"
    ROBOTSTXT_OBEY = False                      # the gate reads robots.txt
    COOKIES_ENABLED = False                     # as botportal's own fetcher

It sets the user agent that the profile gives the bot.
Downloader middleware sees every request: redirects, retries and `dont_filter` ones too.
It needs Scrapy's asyncio reactor, the default since 2.13.
"""

import asyncio
import json
import time
from collections import defaultdict
from http.client import HTTPException
from typing import Self
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, build_opener
from urllib.request import Request as GateRequest

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest


class BotportalGate:
    def __init__(self, origin: str, token: str, bot: str) -> None:
        self.gate = f"{origin.rstrip('/')}/bot/api/v1/gate"
        self.headers = {"Authorization": f"Bearer {token}"}
        self.bot = bot
        self.opener = build_opener(ProxyHandler({}))
        self.turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.last_request: dict[str, float] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        return cls(
            settings["BOTPORTAL_ORIGIN"],
            settings.get("BOTPORTAL_TOKEN", ""),
            settings["BOTPORTAL_BOT"],
        )

    async def process_request(self, request: Request, spider: object = None) -> None:
        host = urlsplit(request.url).hostname or ""
        async with self.turns[host]:
            while True:
                # Asked again after a pause, in which a removal may have arrived.
                delay, agent = await asyncio.to_thread(self.clearance, request.url)
                wait = self.last_request.get(host, -delay) + delay - time.monotonic()
                if wait <= 0:
                    break
                await asyncio.sleep(wait)
            self.last_request[host] = time.monotonic()
        request.headers["User-Agent"] = agent

    def clearance(self, url: str) -> tuple[float, str]:
        """The pause in seconds and the user agent. Anything but a clear yes raises."""
        query = urlencode({"url": url, "bot": self.bot})
        question = GateRequest(f"{self.gate}?{query}", headers=self.headers)
        try:
            with self.opener.open(question, timeout=60) as response:
                answer = json.load(response)
        except (OSError, HTTPException, ValueError) as error:
            raise IgnoreRequest(f"the gate gave no answer: {error}") from error
        if answer.get("allowed") is not True:
            raise IgnoreRequest(f"the gate refused: {answer.get('reason')}")
        return float(answer["delay"]), str(answer["user_agent"])
