package dev.jshmem.mca;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which of Open MPI's parameters mean something here, and how their values translate. */
final class OpenMpiNames {
    private static final String FIRST_PORT = "btl_tcp_port_min_v4";
    private static final String PORT_COUNT = "btl_tcp_port_range_v4";
    private static final String SMSC = "smsc";
    private static final String DEVICES = "btl_openib_if_include";
    private static final String GID_INDEX = "btl_openib_gid_index";
    private static final String SERVICE_LEVEL = "btl_openib_ib_service_level";
    private static final String RESEND_TIMEOUT = "btl_openib_ib_timeout";
    private static final int MAX_PORT = 65535;
    private static final int DEFAULT_FIRST_PORT = 1024;
    private static final List<String> COPY_MECHANISMS = List.of("knem", "cma");

    /** The first words of Open MPI's own parameters. */
    private static final String FRAMEWORKS = " accelerator allocator atomic bml btl coll common errmgr ess fbtl fcoll"
            + " fs grpcomm hook hwloc if io iof mca memheap memory mpi mpool mtl odls ompi oob op opal orte osc oshmem"
            + " patcher plm pmix pml prte ras rcache rmaps routed rtc schizo scoll sharedfp shmem smsc spml sshmem topo ";

    private OpenMpiNames() {}

    /** Open MPI's other names for a parameter, the strongest first. */
    static List<String> equivalentsOf(Parameter parameter) {
        return switch (parameter) {
            case BTL_VADER_SINGLE_COPY_MECHANISM -> List.of("btl_sm_single_copy_mechanism", SMSC);
            case BTL_TCP_PORT_RANGE -> List.of(FIRST_PORT, PORT_COUNT);
            case BTL_VERBS_DEVICE -> List.of(DEVICES);
            case BTL_VERBS_GID_INDEX -> List.of(GID_INDEX);
            case BTL_VERBS_SERVICE_LEVEL -> List.of(SERVICE_LEVEL);
            case BTL_VERBS_TIMEOUT -> List.of(RESEND_TIMEOUT);
            default -> List.of();
        };
    }

    /** The parameter that a name sets, be it the parameter's own or an equivalent. */
    static @Nullable Parameter parameterOf(String name) {
        for (Parameter parameter : Parameter.values()) {
            if (parameter.key().equals(name) || equivalentsOf(parameter).contains(name)) {
                return parameter;
            }
        }
        return null;
    }

    /** Whether only JShmem reads this name, so that its value was not meant for Open MPI. */
    static boolean isOursAlone(String name) {
        return switch (name) {
            case "btl",
                    "btl_vader_single_copy_mechanism",
                    "btl_tcp_if_include",
                    "btl_tcp_if_exclude",
                    "odls_base_sigkill_timeout" -> false;
            default -> Parameter.named(name).isPresent();
        };
    }

    /** Whether a name that sets nothing here looks like one of Open MPI's, and not like a slip in one of ours. */
    static boolean isForeign(String name) {
        String framework = name.split("_", 2)[0];
        return FRAMEWORKS.contains(" " + framework + " ")
                && (name.equals(framework)
                        || Spelling.nearMiss(name, Parameter.keys()).isEmpty());
    }

    /**
     * The value in JShmem's terms.
     *
     * @param sources all of them, the strongest first, since a range of ports takes two names
     * @throws IllegalArgumentException with advice, if JShmem cannot follow the value
     */
    static String translate(Setting setting, List<Map<String, Setting>> sources) {
        String value = setting.value().strip();
        return switch (setting.name()) {
            case FIRST_PORT, PORT_COUNT -> portRange(sources);
            case SMSC -> mechanismAmong(value.toLowerCase(Locale.ROOT));
            case "btl_vader_single_copy_mechanism", "btl_sm_single_copy_mechanism" -> mechanism(value);
            case DEVICES -> devices(value);
            case GID_INDEX -> Integer.toString(number(value, 0, 255, "write"));
            case SERVICE_LEVEL -> Integer.toString(number(value, 0, 15, "write"));
            case RESEND_TIMEOUT -> Integer.toString(number(value, 1, 31, "write"));
            default -> value;
        };
    }

    /** Whether it is a list such as {@code smsc = ^cma}. */
    static boolean excludesMechanisms(Setting setting) {
        return setting.name().equals(SMSC) && setting.value().strip().startsWith("^");
    }

    private static String devices(String list) {
        for (String device : list.split(",", -1)) {
            if (!device.strip().matches("([\\w.-]+(:[1-9][0-9]?)?)?")) {
                throw new IllegalArgumentException("write a list such as mlx5_0,mlx5_1:1");
            }
        }
        return list;
    }

    private static String mechanism(String value) {
        String name = value.toLowerCase(Locale.ROOT);
        if (!name.isEmpty() && !name.equals("none") && !COPY_MECHANISMS.contains(name)) {
            throw new IllegalArgumentException("JShmem's mechanisms are knem, cma and none");
        }
        return value;
    }

    /** Open MPI 5 takes a list of mechanisms, or after ^ the ones to leave out. */
    private static String mechanismAmong(String list) {
        boolean excluding = list.startsWith("^");
        List<String> listed = List.of(list.replace("^", "").replace(" ", "").split(",", -1));
        List<String> allowed = new ArrayList<>();
        for (String mechanism : COPY_MECHANISMS) {
            if (listed.contains(mechanism) != excluding) {
                allowed.add(mechanism);
            }
        }
        if (allowed.isEmpty()) {
            return excluding ? "none" : mechanism(list);
        }
        return allowed.size() == 1 ? allowed.getFirst() : "";
    }

    private static String portRange(List<Map<String, Setting>> sources) {
        int first = portNumber(sources, FIRST_PORT, 0, DEFAULT_FIRST_PORT);
        int count = portNumber(sources, PORT_COUNT, 1, MAX_PORT);
        return first == 0 ? "" : first + "-" + Math.min(first + count - 1, MAX_PORT);
    }

    private static int portNumber(List<Map<String, Setting>> sources, String name, int least, int otherwise) {
        for (Map<String, Setting> source : sources) {
            Setting setting = source.get(name);
            if (setting != null) {
                return number(setting.value().strip(), least, MAX_PORT, "give " + name);
            }
        }
        return otherwise;
    }

    private static int number(String text, int least, int most, String verb) {
        try {
            int number = Integer.parseInt(text);
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Reported below, like a number out of range.
        }
        throw new IllegalArgumentException(verb + " a whole number from " + least + " to " + most);
    }
}
