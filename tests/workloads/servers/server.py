"""An asyncio server that is slow as its paths say, and prints its port.

server.py UPSTREAM_PORT
"""

import asyncio
import sys
import time
from concurrent.futures import ThreadPoolExecutor

SECONDS = 0.4
pool = ThreadPoolExecutor(2)


def hog():
    time.sleep(SECONDS)


def slow_job():
    time.sleep(SECONDS)


async def ask(path):
    reader, writer = await asyncio.open_connection("127.0.0.1", int(sys.argv[1]))
    writer.write(b"GET " + path + b" HTTP/1.0\r\n\r\n")
    await reader.readuntil(b"ok")
    writer.close()


async def answer(path):
    loop = asyncio.get_running_loop()
    if path == b"/hog":
        hog()
    elif path == b"/job":
        await loop.run_in_executor(pool, slow_job)
    elif path == b"/timer":
        await asyncio.sleep(SECONDS)
    elif path == b"/fan":
        await asyncio.gather(ask(b"/a"), ask(b"/slow"), ask(b"/b"))
    else:
        await loop.run_in_executor(pool, time.time)
        await ask(path)


async def serve(reader, writer):
    while question := await reader.read(4096):
        await answer(question.split()[1])
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")
    writer.close()


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    while True:
        await asyncio.sleep(0.05)


asyncio.run(main())
