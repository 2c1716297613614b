"""A lean HTTP client for loopback, so that the client is not what gets measured."""

import asyncio
import time

import orjson
import uvloop

PATIENCE = 60  # seconds past its time, after which a load is given up


def request(path, body):
    """With the headers that a browser would send."""
    content = orjson.dumps(body)
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    return (
        f"{head}Accept-Encoding: gzip\r\nContent-Length: {len(content)}\r\n\r\n".encode() + content
    )


async def learner(port, requests, duration, rate=None, delay=0.0):
    """Sends for `duration` seconds, flat out or `rate` times a second. Returns each reply's time,
    counted from when its request was due. Any reply but 200 is an error."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    times, start = [], time.perf_counter() + delay
    while (now := time.perf_counter()) < start + duration:
        due = start + len(times) / rate if rate else now
        if due > now:
            await asyncio.sleep(due - now)
        writer.write(requests[len(times) % len(requests)])
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        assert head.startswith(b"http/1.1 200"), head
        await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        times.append(time.perf_counter() - due)
    writer.close()
    return times


def run(load, duration):
    return uvloop.run(asyncio.wait_for(load, duration + PATIENCE))


def crowd(port, requests, learners, duration, rate=None):
    async def together():
        delays = [each / learners / rate if rate else 0 for each in range(learners)]
        return await asyncio.gather(*(learner(port, requests, duration, rate, d) for d in delays))

    return [each for times in run(together(), duration) for each in times]
