package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Spelling;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --bind-to} and {@code --map-by} ask for.
 *
 * @param bindText the value of {@code --bind-to} as the user wrote it, or empty
 * @param bindLevel null if {@code --bind-to} is not given, and the host for {@code none}
 * @param mapText the value of {@code --map-by} as the user wrote it, or empty
 * @param mapLevel the units that take PEs in turn
 * @param byThread whether PEs are mapped to hardware threads and not to cores
 * @param pesPerUnit the N of {@code ppr:N}, or 0
 * @param width the N of {@code PE=N}, or 0
 */
public record BindingSpec(
        String bindText,
        @Nullable CpuLevel bindLevel,
        String mapText,
        CpuLevel mapLevel,
        boolean byThread,
        int pesPerUnit,
        int width) {
    public static final BindingSpec DEFAULT = new BindingSpec("", null, "", CpuLevel.HOST, false, 0, 0);

    /** Modifiers that ask for what holds anyway. */
    private static final Set<String> IDLE_MODIFIERS =
            Set.of("overload-allowed", "if-supported", "oversubscribe", "span");

    BindingSpec withBindTo(String text) throws LaunchException {
        List<String> fields = fields(text);
        String unit = fields.removeFirst();
        CpuLevel level = unit.equals("none") ? CpuLevel.HOST : level(Option.BIND_TO, unit, List.of("none"));
        checkModifiers(Option.BIND_TO, fields);
        return new BindingSpec(text, level, mapText, mapLevel, byThread, pesPerUnit, width);
    }

    BindingSpec withMapBy(String text) throws LaunchException {
        List<String> fields = fields(text);
        String unit = fields.removeFirst();
        int perUnit = 0;
        if (unit.equals("ppr")) {
            if (fields.size() < 2) {
                throw LaunchException.usage("--map-by ppr takes a number and a unit, as in ppr:2:socket.");
            }
            perUnit = Numbers.ofOption("--map-by ppr", fields.removeFirst(), 1, JobSpec.MAX_PES_PER_HOST);
            unit = fields.removeFirst();
        }
        CpuLevel level = List.of("", "slot", "node").contains(unit)
                ? CpuLevel.HOST
                : level(Option.MAP_BY, unit, List.of("slot", "node", "ppr:N:UNIT"));
        int cpusPerPe = 0;
        for (String field : List.copyOf(fields)) {
            if (field.startsWith("pe=")) {
                cpusPerPe = Numbers.ofOption(
                        "--map-by's PE=", field.substring("pe=".length()), 1, JobSpec.MAX_PES_PER_HOST);
                fields.remove(field);
            }
        }
        checkModifiers(Option.MAP_BY, fields);
        // Taking cores in turn is filling the host in order.
        CpuLevel inTurn = perUnit == 0 && level.compareTo(CpuLevel.CORE) >= 0 ? CpuLevel.HOST : level;
        return new BindingSpec(bindText, bindLevel, text, inTurn, level == CpuLevel.HWTHREAD, perUnit, cpusPerPe);
    }

    public boolean countsPes() {
        return pesPerUnit > 0;
    }

    /** Whether the user asked for binding, and so should hear if there is none. */
    public boolean isRequested() {
        return bindLevel != CpuLevel.HOST && (bindLevel != null || !mapText.isEmpty());
    }

    private static List<String> fields(String text) {
        return new ArrayList<>(
                List.of(text.toLowerCase(Locale.ROOT).replace(',', ':').split(":", -1)));
    }

    private static CpuLevel level(Option option, String unit, List<String> others) throws LaunchException {
        return switch (unit) {
            case "hwthread" -> CpuLevel.HWTHREAD;
            case "core" -> CpuLevel.CORE;
            case "numa" -> CpuLevel.NUMA;
            case "socket", "package" -> CpuLevel.SOCKET;
            default -> {
                List<String> names = new ArrayList<>(List.of("hwthread", "core", "numa", "socket"));
                names.addAll(others);
                throw LaunchException.usage(option + " takes one of " + String.join(", ", names) + "; not '" + unit
                        + "'." + Spelling.suggestion(unit, names));
            }
        };
    }

    private static void checkModifiers(Option option, List<String> modifiers) throws LaunchException {
        for (String modifier : modifiers) {
            if (!IDLE_MODIFIERS.contains(modifier)) {
                throw LaunchException.usage(option + " has no modifier '" + modifier + "' here. Leave it out.");
            }
        }
    }
}
