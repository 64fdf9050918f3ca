package dev.jshmem.btl.verbs.ibverbs;

import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/** The objects that were made on one device. Each is destroyed once, and before those that it depends on. */
final class DeviceObjects {
    private final Libibverbs verbs;
    private final SequencedMap<Long, String> destructors = new LinkedHashMap<>();

    DeviceObjects(Libibverbs verbs, long context) {
        this.verbs = verbs;
        destructors.put(context, "ibv_close_device");
    }

    synchronized long create(String constructor, String destructor, long... arguments) {
        if (destructors.isEmpty()) {
            throw new ErrnoException(constructor, Errno.EBADF);
        }
        long object = verbs.create(constructor, arguments);
        destructors.put(object, destructor);
        return object;
    }

    synchronized void destroy(long object) {
        String destructor = destructors.remove(object);
        if (destructor != null) {
            verbs.attempt(destructor, object);
        }
    }

    synchronized void destroyAll() {
        for (Map.Entry<Long, String> last; (last = destructors.pollLastEntry()) != null; ) {
            verbs.attempt(last.getValue(), last.getKey());
        }
    }
}
