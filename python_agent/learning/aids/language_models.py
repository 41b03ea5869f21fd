"""Language models that answer chats: at an OpenAI-compatible address, or in this process."""

import asyncio
import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import httpx
import torch

from python_agent.config.aids import Aids
from python_agent.errors import InputError, SetupError

KEY_VARIABLE = "TOWERFORGE_API_KEY"
MAX_REPLY_BYTES = 1 << 18
TEMPERATURE = 0.8
BUSY = (429, 500, 502, 503, 504)
MOST_REQUESTS = 5
FIRST_WAIT_SECONDS = 0.5

Chat = list[dict[str, str]]
# Given chats and a seed, it returns an answer to each, or why there is none.
LanguageModel = Callable[[Sequence[Chat], int], Sequence["str | NoAnswer"]]


class NoAnswer(Exception):
    """Its words are ours alone: a server's, or a library's, could quote the key."""


def language_model(settings: Aids) -> LanguageModel:
    return RemoteModel(settings) if settings.proposal_address else LocalModel(settings)


class RemoteModel:
    def __init__(self, settings: Aids) -> None:
        self._settings = settings
        # OpenAI's reasoning models refuse `max_tokens` and a temperature, while some compatible servers
        # ignore `max_completion_tokens` without a word. So it is a refusal that decides.
        self._reasons = False
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} has a character that no key has; set it again")
        # A compressed reply could not be held to its limit.
        self._headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {key}"} if key else {})
        try:
            self._address = httpx.URL(f"{str(settings.proposal_address).rstrip('/')}/chat/completions")
        except httpx.InvalidURL as error:
            raise InputError(f"aids.proposal_address: {error}; write it as http://HOST:PORT/v1") from None

    def __call__(self, chats: Sequence[Chat], seed: int) -> list[str | NoAnswer]:
        # The caller's thread may have an event loop already, as a notebook's has.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, self._answers(chats, seed)).result()

    async def _answers(self, chats: Sequence[Chat], seed: int) -> list[str | NoAnswer]:
        async with httpx.AsyncClient(headers=self._headers, timeout=None) as client:
            return await asyncio.gather(
                *(self._answer(client, chat, seed + n) for n, chat in enumerate(chats))
            )

    async def _answer(self, client: httpx.AsyncClient, chat: Chat, seed: int) -> str | NoAnswer:
        settings = self._settings
        try:
            async with asyncio.timeout(settings.proposal_seconds):
                choice = json.loads(await self._reply(client, chat, seed))["choices"][0]
            answer = choice["message"]["content"]
            if not answer and choice.get("finish_reason") == "length":
                return NoAnswer("its reasoning used all of aids.proposal_tokens; raise that")
        except NoAnswer as refusal:
            return refusal
        except TimeoutError:
            return NoAnswer(f"no reply within aids.proposal_seconds ({settings.proposal_seconds:g})")
        except httpx.HTTPError as error:
            return NoAnswer(f"{type(error).__name__}; check aids.proposal_address")
        except (ValueError, LookupError, TypeError, RecursionError):
            answer = None
        return answer if isinstance(answer, str) else NoAnswer("a reply that is no chat completion")

    async def _reply(self, client: httpx.AsyncClient, chat: Chat, seed: int) -> bytes:
        tokens, reasons, body = self._settings.proposal_tokens, self._reasons, b""
        for attempt in range(MOST_REQUESTS):
            request = {"model": self._settings.proposal_model, "messages": chat, "seed": seed}
            limits = (
                {"max_completion_tokens": tokens}
                if reasons
                else {"max_tokens": tokens, "temperature": TEMPERATURE}
            )
            async with client.stream("POST", self._address, json=request | limits) as reply:
                if reply.status_code == httpx.codes.OK:
                    self._reasons = reasons
                    async for chunk in reply.aiter_raw():
                        if len(body := body + chunk) > MAX_REPLY_BYTES:
                            raise NoAnswer(f"a reply of more than {MAX_REPLY_BYTES // 1024} KB")
                    return body
            if reply.status_code == httpx.codes.BAD_REQUEST and not reasons:
                reasons = True
            elif reply.status_code not in BUSY:
                break
            elif attempt + 1 < MOST_REQUESTS:
                asked = reply.headers.get("Retry-After", "")
                await asyncio.sleep(int(asked) if asked.isdecimal() else FIRST_WAIT_SECONDS * 2**attempt)
        advice = f"check the address, aids.proposal_model and {KEY_VARIABLE}"
        busy = "the server stays busy, or the quota is spent"
        raise NoAnswer(f"status {reply.status_code}; {busy if reply.status_code in BUSY else advice}")


class LocalModel:
    """It is loaded when first asked, so a run that is never stuck never pays for it."""

    def __init__(self, settings: Aids) -> None:
        if find_spec("transformers") is None:
            raise SetupError("a local aids.proposal_model needs `pip install 'towerforge[proposals]'`")
        self._settings = settings

    def __call__(self, chats: Sequence[Chat], seed: int) -> Sequence[str | NoAnswer]:
        try:
            tokenizer, model = self._loaded
            prompts = tokenizer.apply_chat_template(
                chats, add_generation_prompt=True, padding=True, return_dict=True, return_tensors="pt"
            )
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            return [NoAnswer(f"aids.proposal_model is no usable chat model: {reason}")] * len(chats)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            tokens = model.generate(
                **prompts,
                do_sample=True,
                temperature=TEMPERATURE,
                max_new_tokens=self._settings.proposal_tokens,
                max_time=self._settings.proposal_seconds,
                pad_token_id=tokenizer.pad_token_id,
            )
        return tokenizer.batch_decode(tokens[:, prompts["input_ids"].shape[1] :], skip_special_tokens=True)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        name = str(self._settings.proposal_model)
        tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left", trust_remote_code=False)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return tokenizer, AutoModelForCausalLM.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False
        )
