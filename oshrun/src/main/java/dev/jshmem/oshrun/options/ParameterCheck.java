package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.mca.Spelling;
import dev.jshmem.oshrun.base.LaunchException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;

/** Finds what is wrong with a job's parameters before it starts, so that it is said once and not by every PE. */
public final class ParameterCheck {
    private static final String PROPERTY_OPTION = "-D" + Parameters.PROPERTY_PREFIX;

    /** Slurm sets the first in every allocation, and Kubernetes' MPI operator the others. The user needs no note on them. */
    private static final List<String> SET_BY_SCHEDULERS =
            List.of("plm_slurm_args", "orte_default_hostfile", "orte_keep_fqdn_hostnames", "orte_set_default_slots");

    private final Set<String> meaningless = new TreeSet<>();
    private final List<String> notes = new ArrayList<>();
    private final Parameters parameters;

    public ParameterCheck(JobSpec spec, Map<String, String> inherited) throws LaunchException {
        checkNames(inherited, false);
        checkNames(spec.environment(), true);
        List<Parameters> ofEachPart = new ArrayList<>();
        for (ProgramSpec part : spec.parts()) {
            checkNames(part.environment(), true);
            Map<String, String> environment = new HashMap<>(inherited);
            environment.putAll(spec.environmentOf(part));
            try {
                ofEachPart.add(Parameters.resolve(Map.of(), properties(part), environment));
            } catch (IllegalArgumentException e) {
                throw new LaunchException(LaunchException.USAGE, String.valueOf(e.getMessage()));
            }
        }
        parameters = ofEachPart.getFirst();
        for (String name : spec.exported()) {
            if (!inherited.containsKey(name) && !spec.environment().containsKey(name)) {
                notes.add("-x names " + name + ", which is not set.");
            }
        }
    }

    /** As the first program's PEs will see them. */
    public Parameters parameters() {
        return parameters;
    }

    /** Has bin/oshjava add the checker's agent where the job is checked. The script reads no parameter file itself. */
    public JobSpec withAgent(JobSpec spec) {
        boolean checked = parameters.flag(Parameter.CHECK)
                || parameters.list(Parameter.TOOLS).contains("check");
        boolean seenByScript =
                "1".equals(spec.environment().get(Parameters.ENVIRONMENT_PREFIX + Parameter.CHECK.key()));
        return checked && !seenByScript ? spec.with("JSHMEM_CHECK_AGENT", "1") : spec;
    }

    /**
     * What the user should hear of, though the job can start.
     *
     * @param byOpenMpi whether Open MPI's launcher starts the job, for which its parameters may be meant
     */
    public List<String> notes(boolean byOpenMpi) {
        List<String> all = new ArrayList<>(notes);
        if (!meaningless.isEmpty() && !byOpenMpi) {
            all.add("ignoring Open MPI's parameters, which mean nothing here: " + String.join(", ", meaningless) + ".");
        }
        return all;
    }

    /** An inherited name may be meant for another program, so it is never refused. */
    private void checkNames(Map<String, String> environment, boolean strict) throws LaunchException {
        for (String variable : environment.keySet()) {
            if (!variable.startsWith(Parameters.ENVIRONMENT_PREFIX)) {
                continue;
            }
            String name = variable.substring(Parameters.ENVIRONMENT_PREFIX.length());
            if (Parameters.isKnown(name)
                    || SET_BY_SCHEDULERS.contains(name)
                    || PlacementParameters.includes(variable)) {
                continue;
            }
            if (Parameters.isForeign(name)
                    || (!strict && Spelling.nearMiss(name, Parameter.keys()).isEmpty())) {
                meaningless.add(name);
            } else if (strict) {
                throw new LaunchException(LaunchException.USAGE, Parameters.unknown(name));
            } else {
                notes.add(variable + " is set, but " + Parameters.unknown(name));
            }
        }
    }

    /** The program may have properties of its own that start like ours, so an unknown one only gets a note. */
    private Properties properties(ProgramSpec part) {
        // The script has given this JVM the installation's path, and the parameters in the JVM's variables.
        Properties properties = new Properties(System.getProperties());
        for (String option : part.jvmOptions()) {
            if (option.startsWith(PROPERTY_OPTION)) {
                String[] sides = option.substring(PROPERTY_OPTION.length()).split("=", 2);
                properties.setProperty(Parameters.PROPERTY_PREFIX + sides[0], sides.length == 2 ? sides[1] : "");
                if (!Parameters.isKnown(sides[0])) {
                    notes.add(PROPERTY_OPTION + sides[0] + " is given, but " + Parameters.unknown(sides[0]));
                }
            }
        }
        return properties;
    }
}
