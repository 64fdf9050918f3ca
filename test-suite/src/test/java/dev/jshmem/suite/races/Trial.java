package dev.jshmem.suite.races;

import dev.jshmem.Program;
import java.util.Map;

/** One checked job of a {@link Trials} class. */
record Trial(String name, int pes, Map<String, String> parameters, Program program) {
    static final Map<String, String> DIRECT = Map.of();
    static final Map<String, String> TCP = Map.of("btl", "tcp,self");
}
