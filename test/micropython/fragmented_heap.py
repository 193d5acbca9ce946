# A large object fits in a heap that has the bytes for it but no gap, and the heap still fills up.
import gc

total = gc.mem_free() + gc.mem_alloc()
small = [None] * (total // 32)
try:
    for i in range(len(small)):
        small[i] = (i,)
except MemoryError:
    for i in range(len(small)):
        if i % 4 != 0:
            small[i] = None

large = bytearray(total // 3)
gc.collect()
print(len(large), gc.mem_free() + gc.mem_alloc() == total, gc.mem_free() < total // 3)
try:
    bytearray(total // 3)
except MemoryError:
    print("full")
