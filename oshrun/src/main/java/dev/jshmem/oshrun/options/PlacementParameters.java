package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.hosts.Allocation;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Open MPI's parameters that are other ways to give options for mapping and binding. An option wins over them. */
public final class PlacementParameters {
    private static final List<String> PREFIXES = List.of(Parameters.ENVIRONMENT_PREFIX, "PRTE_MCA_");

    private static final String RANKFILE = "orte_rankfile";
    private static final String NOT_FOLLOWED = " is not followed. Give oshrun the option for it.";
    private static final List<Option> POLICIES =
            List.of(Option.MAP_BY, Option.RANK_BY, Option.BIND_TO, Option.USE_HWTHREAD_CPUS);

    /** The option that a parameter stands for, unless it is a switch that is off. */
    private record Meaning(Option option, String value, boolean isOn) {}

    private PlacementParameters() {}

    /** Whether a variable is among them, be it one that oshrun follows or not. */
    public static boolean includes(String variable) {
        String name = parameterOf(variable);
        return name.equals("rmaps")
                || name.equals(RANKFILE)
                || name.startsWith("rmaps_")
                || name.startsWith("hwloc_base_")
                || name.startsWith("hwloc_default_");
    }

    /**
     * Adds what they ask for to the options. An inherited one gets a note, whether it is followed or not.
     *
     * @param given by the command line and its tune files
     */
    static void apply(
            PlacementOptions options, Map<String, String> given, Map<String, String> inherited, List<String> notes)
            throws LaunchException {
        for (Map.Entry<String, String> setting : among(given).entrySet()) {
            Meaning meaning = meaningOf(setting.getKey(), setting.getValue());
            if (meaning == null) {
                notes.add(setting.getKey() + NOT_FOLLOWED);
            } else if (meaning.isOn && options.isOpenTo(meaning.option)) {
                options.take(meaning.option, meaning.value);
            }
        }
        for (Map.Entry<String, String> setting : among(inherited).entrySet()) {
            // In a launched task they tell of the outer job.
            if (!given.containsKey(setting.getKey()) && !Allocation.isLaunchedTask(inherited)) {
                applyInherited(options, setting.getKey(), setting.getValue(), notes);
            }
        }
    }

    /** A site's variable may choose a policy, but sets no limit for which a job could be refused. */
    private static void applyInherited(PlacementOptions options, String variable, String value, List<String> notes) {
        Meaning meaning = meaningOf(variable, value);
        if (meaning != null && !(meaning.isOn && options.isOpenTo(meaning.option))) {
            return;
        } else if (meaning == null || !POLICIES.contains(meaning.option)) {
            notes.add(variable + NOT_FOLLOWED);
            return;
        }
        try {
            PlacementOptions trial = options.copy();
            trial.take(meaning.option, meaning.value);
            trial.check();
            options.take(meaning.option, meaning.value);
            notes.add("taking " + variable + " for " + (meaning.option + " " + meaning.value).strip() + ".");
        } catch (LaunchException e) {
            notes.add(variable + " is not followed: " + e.withoutHint());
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

    /** Null for one that oshrun has no option for. */
    private static @Nullable Meaning meaningOf(String variable, String value) {
        boolean on = value.matches("0*[1-9][0-9]*|t|true|y|yes|enabled");
        return switch (parameterOf(variable)) {
            case "rmaps_base_mapping_policy", "rmaps_default_mapping_policy" -> new Meaning(Option.MAP_BY, value, true);
            case "rmaps_base_ranking_policy", "rmaps_default_ranking_policy" ->
                new Meaning(Option.RANK_BY, value, true);
            case "hwloc_base_binding_policy", "hwloc_default_binding_policy" ->
                new Meaning(Option.BIND_TO, value, true);
            case "hwloc_base_cpu_set", "hwloc_base_cpu_list", "hwloc_default_cpu_list" ->
                new Meaning(Option.CPU_SET, value, true);
            case RANKFILE, "rmaps_rank_file_path" -> new Meaning(Option.RANKFILE, value, true);
            case "rmaps" -> value.equals("seq") ? new Meaning(Option.MAP_BY, value, true) : null;
            case "rmaps_ppr_n_pernode" -> new Meaning(Option.NPERNODE, value, on);
            case "rmaps_base_bynode" -> new Meaning(Option.MAP_BY, "node", on);
            case "rmaps_base_no_oversubscribe" -> new Meaning(Option.NOOVERSUBSCRIBE, "", on);
            case "rmaps_base_oversubscribe" -> new Meaning(Option.OVERSUBSCRIBE, "", false); // it holds anyway
            case "hwloc_base_use_hwthreads_as_cpus" -> new Meaning(Option.USE_HWTHREAD_CPUS, "", on);
            default -> null;
        };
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
