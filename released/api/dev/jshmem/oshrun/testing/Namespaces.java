package dev.jshmem.oshrun.testing;

import java.util.List;

public final class Namespaces implements AutoCloseable {
    public static final String LINK = "eth0";

    private Namespaces() {}

    public static boolean areAvailable() {
        throw null;
    }

    public static Namespaces create(String first, String second) {
        throw null;
    }

    public static String address(int host) {
        throw null;
    }

    public List<String> enter(int host) {
        throw null;
    }

    public Launch command(int host, List<String> words) {
        throw null;
    }

    public String shell(int host, String script) {
        throw null;
    }

    public void close() {
        throw null;
    }
}
