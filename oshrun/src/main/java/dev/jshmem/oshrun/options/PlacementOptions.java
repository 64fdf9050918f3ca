package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Spelling;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Numbers;
import dev.jshmem.oshrun.hosts.CpuList;
import dev.jshmem.oshrun.options.MappingSpec.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the options for mapping, numbering and binding, which may come in any order. Of two alike, the last counts. */
final class PlacementOptions {
    private static final String FILE = "file=";
    private static final String PE_LIST = "pe-list=";

    private final List<Map.Entry<Option, String>> taken = new ArrayList<>();

    private String mapText = "";
    private Policy policy = Policy.FILL;
    private boolean byNode;
    private boolean namesCpuUnit;
    private CpuLevel mapLevel = CpuLevel.HOST;
    private int pesPerUnit;
    private String file = "";
    private int width;
    private boolean byThread;
    private boolean avoidsThisHost;
    private boolean keepsWithinSlots;

    private int pesPerHost;
    private boolean wraps;
    private String rankBy = "";
    private @Nullable CpuLevel bindLevel;
    private boolean bindsToList;
    private CpuList cpuSet = CpuList.NONE;
    private boolean ordered;

    /** Takes an option with its value, which is empty for a switch. */
    void take(Option option, String value) throws LaunchException {
        taken.add(Map.entry(option, value));
        switch (option) {
            case MAP_BY -> mapBy(value);
            case BIND_TO -> bindTo(value);
            case RANK_BY -> rankBy = value.toLowerCase(Locale.ROOT);
            case NPERNODE, PPN -> {
                pesPerHost = perHost(option.toString(), value);
                wraps = option == Option.PPN;
            }
            case RANKFILE -> {
                policy = Policy.RANKFILE;
                file = value;
            }
            case CPU_SET -> cpuSet = cpuList(option.toString(), value);
            case CPUS_PER_PROC -> width = perHost(option.toString(), value);
            case USE_HWTHREAD_CPUS -> byThread = true;
            case NOLOCAL -> avoidsThisHost = true;
            case OVERSUBSCRIBE, NOOVERSUBSCRIBE -> keepsWithinSlots = option == Option.NOOVERSUBSCRIBE;
            default -> throw new IllegalArgumentException(option.toString());
        }
    }

    /** Whether no option so far has decided what this one would. A mere modifier is no mapping. */
    boolean isOpenTo(Option option) {
        return switch (option) {
            case MAP_BY, NPERNODE, RANKFILE ->
                policy == Policy.FILL && pesPerHost == 0 && (mapText.isEmpty() || mapText.startsWith(":"));
            case BIND_TO -> bindLevel == null && width == 0 && policy != Policy.RANKFILE;
            case NOOVERSUBSCRIBE -> lastValue(Option.OVERSUBSCRIBE) == null;
            default -> lastValue(option) == null;
        };
    }

    /** What an option has been given last, if it has. */
    @Nullable
    String lastValue(Option option) {
        for (Map.Entry<Option, String> entry : taken.reversed()) {
            if (entry.getKey() == option) {
                return entry.getValue();
            }
        }
        return null;
    }

    PlacementOptions copy() throws LaunchException {
        PlacementOptions copy = new PlacementOptions();
        for (Map.Entry<Option, String> entry : taken) {
            copy.take(entry.getKey(), entry.getValue());
        }
        return copy;
    }

    /** Refuses options that contradict each other. */
    void check() throws LaunchException {
        mapping();
        binding();
    }

    MappingSpec mapping() throws LaunchException {
        boolean listed = policy == Policy.SEQUENCE || policy == Policy.RANKFILE;
        if (policy == Policy.RANKFILE && file.isEmpty()) {
            throw LaunchException.usage("--map-by rankfile needs its file, as in rankfile:file=NAME.");
        } else if (!file.isEmpty() && !listed) {
            throw LaunchException.usage("--map-by " + mapText + " would ignore the file " + file + ". Leave one out.");
        } else if (listed && (pesPerHost > 0 || pesPerUnit > 0 || !rankBy.isEmpty())) {
            throw LaunchException.usage(
                    "a rankfile or a sequence places every PE itself. Leave out --npernode, ppr and --rank-by.");
        } else if (pesPerHost > 0 && pesPerUnit > 0) {
            throw LaunchException.usage("--npernode and --map-by ppr both count the PEs of a host. Leave one out.");
        }
        int perHost = mapLevel == CpuLevel.HOST && pesPerUnit > 0 ? pesPerUnit : pesPerHost;
        return new MappingSpec(
                policy,
                listed || perHost > 0 || !mapText.isEmpty() || !rankBy.isEmpty(),
                file,
                perHost,
                wraps,
                rankBy.isEmpty() ? byNode : rankBy.equals("node"),
                avoidsThisHost,
                keepsWithinSlots);
    }

    BindingSpec binding() throws LaunchException {
        if ((bindsToList || ordered) && cpuSet.isEmpty()) {
            throw LaunchException.usage("binding to a list of cores needs the list, as in --cpu-list 0,2,5.");
        } else if (policy == Policy.RANKFILE && (width > 0 || namesCpuUnit || ordered)) {
            throw LaunchException.usage("a rankfile gives each PE its cores. Leave out --map-by and --cpus-per-proc.");
        } else if (ordered && (width > 0 || namesCpuUnit)) {
            throw LaunchException.usage("an ordered list gives each PE one core. Leave out PE=N and --map-by's unit.");
        }
        List<String> words = new ArrayList<>();
        for (Map.Entry<Option, String> entry : taken) {
            words.add(entry.getKey() + (entry.getValue().isEmpty() ? "" : "=" + entry.getValue()));
        }
        // Taking cores in turn is filling the host in order.
        boolean inOrder = pesPerUnit == 0 && mapLevel.compareTo(CpuLevel.CORE) >= 0;
        return new BindingSpec(
                List.copyOf(words),
                bindLevel,
                mapText,
                inOrder ? CpuLevel.HOST : mapLevel,
                namesCpuUnit,
                byThread || mapLevel == CpuLevel.HWTHREAD,
                mapLevel == CpuLevel.HOST ? 0 : pesPerUnit,
                width,
                numbersInBlocks(),
                cpuSet,
                ordered ? oneByOne(cpuSet) : List.of());
    }

    private boolean numbersInBlocks() throws LaunchException {
        return switch (rankBy) {
            case "", "slot", "node" -> pesPerUnit > 0;
            case "core", "hwthread", "fill" -> true;
            default -> {
                if (rankBy.contains("span")) {
                    throw LaunchException.usage("--rank-by " + rankBy + " is not offered: oshrun numbers the PEs before"
                            + " it knows the other hosts' sockets. Use --rank-by node, or a rankfile.");
                } else if (level(Option.RANK_BY, rankBy, List.of("slot", "node", "fill")) != mapLevel) {
                    throw LaunchException.usage("--rank-by " + rankBy + " needs --map-by with the same unit.");
                }
                yield false;
            }
        };
    }

    private void bindTo(String text) throws LaunchException {
        List<String> fields = fields(text);
        String unit = fields.removeFirst();
        bindsToList = unit.equals("cpu-list") || unit.equals("cpulist");
        bindLevel = unit.equals("none") || bindsToList
                ? CpuLevel.HOST
                : level(Option.BIND_TO, unit, List.of("none", "cpu-list"));
        for (String modifier : fields) {
            if (bindsToList && modifier.equals("ordered")) {
                ordered = true;
            } else {
                requireIdle(Option.BIND_TO, modifier);
            }
        }
    }

    private void mapBy(String text) throws LaunchException {
        List<String> fields = fields(text);
        String unit = fields.getFirst().startsWith(PE_LIST) ? "" : fields.removeFirst();
        // A value with modifiers alone, such as ":oversubscribe", adds to the mapping so far.
        if (!unit.isEmpty() || mapText.isEmpty()) {
            mapText = text;
        }
        if (!unit.isEmpty()) {
            mapTo(unit, fields);
        }
        for (String modifier : fields) {
            modifyMapping(modifier);
        }
    }

    private void mapTo(String first, List<String> fields) throws LaunchException {
        String unit = first;
        pesPerUnit = 0;
        if (unit.equals("ppr")) {
            if (fields.size() < 2) {
                throw LaunchException.usage("--map-by ppr takes a number and a unit, as in ppr:2:socket.");
            }
            pesPerUnit = perHost("--map-by ppr", fields.removeFirst());
            unit = fields.removeFirst();
        }
        byNode = unit.equals("node") && pesPerUnit == 0;
        policy = switch (unit) {
            case "seq", "sequential" -> Policy.SEQUENCE;
            case "rankfile" -> Policy.RANKFILE;
            default -> byNode ? Policy.SPREAD : Policy.FILL;
        };
        namesCpuUnit =
                policy == Policy.FILL && !List.of("slot", "node", "board").contains(unit);
        mapLevel = namesCpuUnit
                ? level(Option.MAP_BY, unit, List.of("slot", "node", "ppr:N:UNIT", "seq", "rankfile"))
                : CpuLevel.HOST;
    }

    private void modifyMapping(String modifier) throws LaunchException {
        if (modifier.startsWith("pe=")) {
            width = perHost("--map-by's PE=", modifier.substring("pe=".length()));
        } else if (modifier.startsWith(FILE)) {
            file = modifier.substring(FILE.length());
        } else if (modifier.startsWith(PE_LIST)) {
            cpuSet = cpuList("--map-by's pe-list", modifier.substring(PE_LIST.length()));
        } else {
            switch (modifier) {
                case "oversubscribe", "nooversubscribe" -> keepsWithinSlots = modifier.startsWith("no");
                case "hwtcpus", "corecpus" -> byThread = modifier.equals("hwtcpus");
                case "nolocal" -> avoidsThisHost = true;
                case "ordered" -> ordered = true;
                case "span" -> policy = policy == Policy.FILL ? Policy.SPREAD : policy;
                default -> requireIdle(Option.MAP_BY, modifier);
            }
        }
    }

    /** In lower case, but for a file's name. Open MPI 4 puts commas between modifiers, and 5 colons. */
    private static List<String> fields(String text) {
        List<String> fields = new ArrayList<>();
        for (String field : text.split(":", -1)) {
            String lower = field.toLowerCase(Locale.ROOT);
            if (lower.startsWith(FILE)) {
                fields.add(FILE + field.substring(FILE.length()));
            } else {
                fields.addAll(lower.startsWith(PE_LIST) ? List.of(lower) : List.of(lower.split(",", -1)));
            }
        }
        return fields;
    }

    private static CpuLevel level(Option option, String unit, List<String> others) throws LaunchException {
        return switch (unit) {
            case "hwthread" -> CpuLevel.HWTHREAD;
            case "core" -> CpuLevel.CORE;
            case "l3cache" -> CpuLevel.L3CACHE;
            case "numa" -> CpuLevel.NUMA;
            case "socket", "package" -> CpuLevel.SOCKET;
            default -> {
                List<String> names = new ArrayList<>(List.of("hwthread", "core", "l3cache", "numa", "socket"));
                names.addAll(others);
                boolean smallCache = unit.equals("l1cache") || unit.equals("l2cache");
                throw LaunchException.usage(
                        option + " takes one of " + String.join(", ", names) + "; not '" + unit + "'."
                                + (smallCache
                                        ? " On most machines that cache is a core's."
                                        : Spelling.suggestion(unit, names)));
            }
        };
    }

    /** Accepts the modifiers that ask for what holds anyway. */
    private static void requireIdle(Option option, String modifier) throws LaunchException {
        if (!List.of("overload-allowed", "overload", "if-supported", "oversubscribe", "span", "inherit", "noinherit")
                .contains(modifier)) {
            throw LaunchException.usage(option + " has no modifier '" + modifier + "' here. Leave it out.");
        }
    }

    private static int perHost(String subject, String text) throws LaunchException {
        return Numbers.ofOption(subject, text, 1, JobSpec.MAX_PES_PER_HOST);
    }

    private static CpuList cpuList(String subject, String text) throws LaunchException {
        try {
            return CpuList.parse(text);
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(subject + ": " + e.getMessage() + ".");
        }
    }

    /** Each core by itself, in the order of writing. */
    private static List<CpuList> oneByOne(CpuList list) throws LaunchException {
        if (!list.text().matches("[0-9,-]+")) {
            throw LaunchException.usage("an ordered list takes plain numbers of cores, not '" + list.text() + "'.");
        }
        List<CpuList> cores = new ArrayList<>();
        for (String range : list.text().split(",", -1)) {
            Numbers.ranges(range, Integer.MAX_VALUE - 1).stream()
                    .limit(JobSpec.MAX_PES_PER_HOST - cores.size())
                    .forEach(core -> cores.add(CpuList.parse(Integer.toString(core))));
        }
        return cores;
    }
}
