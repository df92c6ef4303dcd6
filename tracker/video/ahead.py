"""Running an iterator on a thread of its own, a little ahead of whoever takes its items."""

from collections.abc import Generator, Iterator
from contextlib import closing
from queue import SimpleQueue
from threading import Event, Semaphore, Thread, current_thread
from typing import Any, TypeVar

Item = TypeVar("Item")


def ahead(items: Generator[Item, None, None], depth: int, stop: Event) -> Generator[Item, None, None]:
    """`items`, with up to `depth` made before they are asked for.

    Leaving early sets `stop`, which slow work inside `items` should watch, and waits for the thread.
    """
    made: SimpleQueue[tuple[bool, Any]] = SimpleQueue()
    room = Semaphore(depth)

    def make(source: Iterator[Item]) -> None:
        while room.acquire() and not stop.is_set():
            made.put((True, next(source)))

    def run() -> None:
        ending: BaseException | None = None
        try:
            with closing(items):
                make(items)
        except StopIteration:
            pass
        except BaseException as error:
            ending = error
        made.put((False, ending))

    thread = Thread(target=run, name="video read-ahead", daemon=True)
    thread.start()
    finished = False
    try:
        while (result := made.get())[0]:
            room.release()
            yield result[1]
        finished = True
        if result[1] is not None:
            raise result[1]
    finally:
        if not finished:
            stop.set()
            room.release()
        # The garbage collector may close an abandoned iterator from any thread.
        if thread is not current_thread():
            thread.join()
