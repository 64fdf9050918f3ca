package dev.jshmem.oshrun.base;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts back the variables that exec_tool in bin/jshmem-common.sh hides from the launcher's own JVM. */
public final class SiteEnvironment {
    private static final String HIDDEN_PREFIX = "JSHMEM_HIDDEN_";
    private static final List<String> HIDDEN = List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private SiteEnvironment() {}

    /** A new map of the environment as the user gave it. */
    public static Map<String, String> inherited() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        restore(environment);
        return environment;
    }

    /** Mends the environment of a {@link ProcessBuilder}. Call it before adding variables, so that those win. */
    public static void restore(Map<String, String> environment) {
        for (String name : HIDDEN) {
            String value = environment.remove(HIDDEN_PREFIX.concat(name));
            if (value != null) {
                environment.put(name, value);
            }
        }
    }
}
