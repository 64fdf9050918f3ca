package dev.jshmem.oshrun.base;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The arrivals of one signal, by which a user speaks to the launcher. */
public final class SignalCounter implements InvocationHandler {
    private final Semaphore arrivals = new Semaphore(0);

    /**
     * Takes a name without "SIG". The JDK's only way to hear a signal is in jdk.unsupported, and is reached by
     * reflection because javac's warning against it cannot be suppressed.
     */
    public void listenFor(String name) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {handler}, this));
        } catch (ReflectiveOperationException e) {
            Notes.print("this JVM does not let oshrun hear SIG" + name + ".");
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
        arrivals.release();
        return null;
    }

    /** Whether the signal has come since the last call, or comes within this time. */
    public boolean take(long millis) throws InterruptedException {
        return arrivals.drainPermits() > 0 || arrivals.tryAcquire(millis, TimeUnit.MILLISECONDS);
    }
}
