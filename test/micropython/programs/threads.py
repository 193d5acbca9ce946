# A loop that was traced before there were threads sees what another thread stores.
import _thread

finished = []
ready = False


def wait(limit):
    spins = 0
    while not ready and spins != limit:
        spins += 1
    return ready


def work(scale):
    total = 0
    for i in range(20000):
        total += i * scale
    with lock:
        finished.append(total)


def release():
    global ready
    while len(finished) < 3:
        pass
    ready = True


lock = _thread.allocate_lock()
print(wait(20000))
for scale in range(3):
    _thread.start_new_thread(work, (scale,))
_thread.start_new_thread(release, ())
print(wait(-1), sorted(finished))


def spin():
    while True:
        finished[0] += 1


# The program ends while this thread is in a trace.
finished[0] = 0
_thread.start_new_thread(spin, ())
while finished[0] < 100000:
    pass
