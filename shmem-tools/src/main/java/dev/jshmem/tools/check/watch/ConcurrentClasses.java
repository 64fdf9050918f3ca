package dev.jshmem.tools.check.watch;

import dev.jshmem.Pending;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.regex.Pattern;

/** Tells the classes whose methods order the threads that call them. Tasks and threads are left to {@link TaskHook}. */
final class ConcurrentClasses extends ClassValue<Boolean> {
    private static final ConcurrentClasses INSTANCE = new ConcurrentClasses();

    private static final Pattern NAMES = Pattern.compile("java\\.util\\.concurrent\\..*|org\\.jctools\\..*"
            + "|org\\.agrona\\.concurrent\\..*|java\\.util\\.(Collections\\$Synchronized|Vector|Hashtable).*"
            + "|java\\.lang\\.StringBuffer");

    private ConcurrentClasses() {}

    static boolean includes(Object object) {
        return INSTANCE.get(object.getClass());
    }

    /** Whether it only passes calls on to another collection. */
    static boolean isWrapper(Object object) {
        return object.getClass().getNestHost().equals(Collections.class);
    }

    @Override
    protected Boolean computeValue(Class<?> type) {
        if (Future.class.isAssignableFrom(type)
                || Executor.class.isAssignableFrom(type)
                || Random.class.isAssignableFrom(type)
                || type.isEnum()) {
            return false;
        }
        Class<?> parent = type.getSuperclass();
        return Pending.class.isAssignableFrom(type)
                || NAMES.matcher(type.getName()).matches()
                || (parent != null && get(parent));
    }
}
