package dev.jshmem.oshrun.base;

import dev.jshmem.linux.Syscall;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The signals that oshrun hears and sends. Their numbers are the same on x86-64 and AArch64. */
public enum Signal {
    USR1(10),
    USR2(12),
    ALRM(14),
    TERM(15),
    CONT(18),
    STOP(19),
    TSTP(20);

    /** Called on a new thread for each arrival. */
    public interface Listener {
        void heard(Signal signal);
    }

    public final int number;

    @SuppressWarnings("ImmutableEnumChecker") // a process has one handler for each signal, which these share
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    Signal(int number) {
        this.number = number;
    }

    /**
     * The JDK's only way to hear a signal is in jdk.unsupported, and is reached by reflection because javac's warning
     * against it cannot be suppressed.
     */
    public void listen(Listener listener) {
        listeners.add(listener);
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name()),
                            Proxy.newProxyInstance(
                                    Signal.class.getClassLoader(), new Class<?>[] {handler}, new Handler(this)));
        } catch (ReflectiveOperationException e) {
            Notes.print("this JVM does not let oshrun hear " + this + ".");
        }
    }

    /** Does nothing if the process has ended. */
    public void sendTo(ProcessHandle process) {
        if (process.isAlive()) {
            Syscall.KILL.call(process.pid(), number, 0);
        }
    }

    /** Stops this process, and returns once it has been continued. Sent to this very thread, it acts before the return. */
    public static void stopThisProcess() {
        Syscall.TGKILL.call(Syscall.GETPID.call(0, 0, 0), Syscall.GETTID.call(0, 0, 0), STOP.number);
    }

    @Override
    public String toString() {
        return "SIG" + name();
    }

    private record Handler(Signal signal) implements InvocationHandler {
        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
            for (Listener listener : signal.listeners) {
                listener.heard(signal);
            }
            return null;
        }
    }
}
