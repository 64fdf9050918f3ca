package dev.jshmem.oshrun.options;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The job that a command line asks for.
 *
 * @param given the options that appear, with a value or without
 * @param parts the programs, in the order of their PEs
 * @param environment what the options add to every PE's environment
 * @param exported the variables that {@code -x} names for all programs, with or without a value
 * @param hosts for the programs that name none of their own
 * @param openMpiWords the options that only Open MPI's launcher can obey, with their values
 * @param outputDirectory the value of {@code --output-filename}, with its modifiers
 * @param stdin the PE that reads standard input, {@link #STDIN_NONE} or {@link #STDIN_ALL}
 * @param notes what the user should hear about the options
 */
public record JobSpec(
        Set<Option> given,
        List<ProgramSpec> parts,
        Map<String, String> environment,
        List<String> exported,
        HostOptions hosts,
        @Nullable String launcher,
        List<String> openMpiWords,
        MappingSpec mapping,
        BindingSpec binding,
        DebugSpec debugging,
        String outputDirectory,
        String controller,
        int controllerWaitSeconds,
        int stdin,
        List<String> notes) {
    public static final int MAX_PES = 1 << 20;
    public static final int MAX_PES_PER_HOST = 4096;
    public static final int STDIN_NONE = -1;
    public static final int STDIN_ALL = -2;

    public JobSpec {
        given = Set.copyOf(given);
        parts = List.copyOf(parts);
        environment = Collections.unmodifiableMap(new LinkedHashMap<>(environment));
        notes = List.copyOf(notes);
        exported = List.copyOf(exported);
        openMpiWords = List.copyOf(openMpiWords);
    }

    public boolean has(Option option) {
        return given.contains(option);
    }

    /** Of all programs together. */
    public OptionalInt pes() {
        long sum = 0;
        for (ProgramSpec part : parts) {
            sum += part.pes().orElse(0);
        }
        return sum == 0 ? OptionalInt.empty() : OptionalInt.of((int) Math.min(sum, Integer.MAX_VALUE));
    }

    /** A new map of all that the options add to the environment of one program's PEs. */
    public Map<String, String> environmentOf(ProgramSpec part) {
        Map<String, String> variables = new LinkedHashMap<>(environment);
        variables.putAll(part.environment());
        return variables;
    }

    /** The same, with one more variable for every PE. */
    JobSpec with(String variable, String value) {
        Map<String, String> more = new LinkedHashMap<>(environment);
        more.put(variable, value);
        return new JobSpec(
                given,
                parts,
                more,
                exported,
                hosts,
                launcher,
                openMpiWords,
                mapping,
                binding,
                debugging,
                outputDirectory,
                controller,
                controllerWaitSeconds,
                stdin,
                notes);
    }
}
