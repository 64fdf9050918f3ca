package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.hosts.Allocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Open MPI's parameters that are other ways to give options for mapping and binding. An option wins over them. */
public final class PlacementParameters {
    private static final List<String> PREFIXES = List.of(Parameters.ENVIRONMENT_PREFIX, "PRTE_MCA_");

    private PlacementParameters() {}

    /** Whether a variable is among them, be it one that oshrun follows or not. */
    public static boolean includes(String variable) {
        String name = parameterOf(variable);
        return name.equals("rmaps")
                || name.startsWith("rmaps_")
                || name.startsWith("hwloc_base_")
                || name.startsWith("hwloc_default_");
    }

    /**
     * Adds what they ask for to the options. An inherited one that cannot be followed only gets a note.
     *
     * @param given by the command line and its tune files
     */
    static void apply(
            PlacementOptions options, Map<String, String> given, Map<String, String> inherited, List<String> notes)
            throws LaunchException {
        for (Map.Entry<String, String> setting : among(given).entrySet()) {
            follow(options, setting.getKey(), setting.getValue(), notes);
        }
        // In a launched task they tell of the outer job.
        for (Map.Entry<String, String> setting : among(inherited).entrySet()) {
            try {
                if (!given.containsKey(setting.getKey()) && !Allocation.isLaunchedTask(inherited)) {
                    PlacementOptions trial = options.copy();
                    follow(trial, setting.getKey(), setting.getValue(), new ArrayList<>());
                    trial.check();
                    follow(options, setting.getKey(), setting.getValue(), notes);
                }
            } catch (LaunchException e) {
                notes.add(setting.getKey() + " is not followed: " + e.withoutHint());
            }
        }
    }

    private static Map<String, String> among(Map<String, String> environment) {
        Map<String, String> found = new TreeMap<>();
        for (Map.Entry<String, String> entry : environment.entrySet()) {
            if (includes(entry.getKey()) && !entry.getValue().isEmpty()) {
                found.put(entry.getKey(), entry.getValue());
            }
        }
        return found;
    }

    private static void follow(PlacementOptions options, String variable, String value, List<String> notes)
            throws LaunchException {
        boolean on = !List.of("0", "false", "no").contains(value);
        switch (parameterOf(variable)) {
            case "rmaps_base_mapping_policy", "rmaps_default_mapping_policy" -> options.offer(Option.MAP_BY, value);
            case "rmaps_base_ranking_policy", "rmaps_default_ranking_policy" -> options.offer(Option.RANK_BY, value);
            case "hwloc_base_binding_policy", "hwloc_default_binding_policy" -> options.offer(Option.BIND_TO, value);
            case "hwloc_base_cpu_set", "hwloc_base_cpu_list", "hwloc_default_cpu_list" ->
                options.offer(Option.CPU_SET, value);
            case "rmaps_ppr_n_pernode" -> offerIf(on, options, Option.NPERNODE, value);
            case "rmaps_base_bynode" -> offerIf(on, options, Option.MAP_BY, "node");
            case "rmaps_base_no_oversubscribe" -> offerIf(on, options, Option.NOOVERSUBSCRIBE, "");
            case "hwloc_base_use_hwthreads_as_cpus" -> offerIf(on, options, Option.USE_HWTHREAD_CPUS, "");
            case "rmaps_base_oversubscribe" -> {} // it is allowed anyway
            default -> {
                if (parameterOf(variable).equals("rmaps") && value.equals("seq")) {
                    options.offer(Option.MAP_BY, value);
                } else {
                    notes.add(variable + " is not followed. Use --map-by or --bind-to.");
                }
            }
        }
    }

    private static void offerIf(boolean on, PlacementOptions options, Option option, String value)
            throws LaunchException {
        if (on) {
            options.offer(option, value);
        }
    }

    private static String parameterOf(String variable) {
        for (String prefix : PREFIXES) {
            if (variable.startsWith(prefix)) {
                return variable.substring(prefix.length());
            }
        }
        return "";
    }
}
