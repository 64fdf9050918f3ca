package dev.jshmem.tools.check.analysis;

import dev.jshmem.tool.Blocking;
import dev.jshmem.tools.check.log.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Decides that the job is deadlocked: every PE has said several times that it is stuck, and nothing else has happened. */
public final class Deadlocks {
    private static final int CONFIRMATIONS = 4;

    private static final int ON_MEMORY = 0;
    private static final int ON_COLLECTIVE = 1;
    private static final int ON_LOCK = 2;
    private static final int ON_MAILBOX = 3;

    /** {@code members} are the PEs of a collective's or a mailbox's team. */
    private record Stuck(long serial, int kind, long subject, String description, List<Integer> members, int times) {}

    private final Meetings meetings;
    private final LockOrder locks;
    private final Stuck[] stuck;
    private boolean any;

    Deadlocks(int pes, Meetings meetings, LockOrder locks) {
        this.meetings = meetings;
        this.locks = locks;
        stuck = new Stuck[pes];
    }

    public static int kindOf(Blocking call) {
        return switch (call) {
            case Blocking.Collective _ -> ON_COLLECTIVE;
            case Blocking.Lock _ -> ON_LOCK;
            case Blocking.Mailbox _ -> ON_MAILBOX;
            default -> ON_MEMORY;
        };
    }

    /** The text of a STUCK event: what the PE waits in, and a second line with the members if that has a team. */
    public static String text(Blocking call, String description) {
        return switch (call) {
            case Blocking.Collective collective -> description + line(collective.worldPes());
            case Blocking.Mailbox mailbox -> description + line(mailbox.worldPes());
            default -> description;
        };
    }

    private static String line(int[] pes) {
        return Arrays.stream(pes).mapToObj(Integer::toString).collect(Collectors.joining(" ", "\n", ""));
    }

    void progress() {
        if (any) {
            Arrays.fill(stuck, null);
            any = false;
        }
    }

    /** Returns the report if this settles it. */
    Optional<String> stuck(Event event, String text) {
        Stuck before = stuck[event.pe()];
        if (before != null && before.serial != event.word(1)) {
            progress();
            before = null;
        }
        List<String> lines = text.lines().toList();
        List<Integer> members = lines.size() < 2
                ? List.of()
                : Arrays.stream(lines.getLast().split(" ", -1))
                        .map(Integer::valueOf)
                        .toList();
        stuck[event.pe()] = new Stuck(
                event.word(1),
                event.low(2),
                event.word(3),
                lines.getFirst(),
                members,
                before == null ? 1 : before.times + 1);
        any = true;
        return Arrays.stream(stuck).allMatch(this::isSettled) ? Optional.of(report()) : Optional.empty();
    }

    private boolean isSettled(Stuck pe) {
        return pe != null
                && pe.times >= CONFIRMATIONS
                && !(pe.kind == ON_COLLECTIVE && meetings.isComplete(pe.subject))
                && !(pe.kind == ON_MAILBOX && absentees(pe).isEmpty())
                && !(pe.kind == ON_LOCK && locks.holder((int) pe.subject).isEmpty());
    }

    private String report() {
        StringBuilder text =
                new StringBuilder("check: deadlock: every PE waits, and no thread is left to end a wait.\n");
        for (int pe = 0; pe < stuck.length; pe++) {
            String whom = stuck[pe].kind == ON_MEMORY
                    ? "a write by any PE"
                    : awaitedBy(pe).stream().map(other -> "PE " + other).collect(Collectors.joining(", "));
            text.append("    PE " + pe + " waits in " + stuck[pe].description + ", for " + whom + "\n");
        }
        List<Integer> path = new ArrayList<>();
        int pe = 0;
        for (; !path.contains(pe); pe = awaitedBy(pe).getFirst()) {
            path.add(pe);
        }
        path.add(pe);
        return text + "  The cycle: "
                + path.subList(path.indexOf(pe), path.size()).stream()
                        .map(each -> "PE " + each)
                        .collect(Collectors.joining(" -> "));
    }

    /** Anyone could write a flag, so that is every other PE, starting with the next. */
    private List<Integer> awaitedBy(int pe) {
        Stuck wait = stuck[pe];
        return switch (wait.kind) {
            case ON_COLLECTIVE ->
                wait.members.stream()
                        .filter(member -> !meetings.hasEntered(wait.subject, member))
                        .toList();
            case ON_MAILBOX -> absentees(wait);
            case ON_LOCK -> List.of(locks.holder((int) wait.subject).orElseThrow());
            default ->
                IntStream.rangeClosed(1, stuck.length)
                        .map(step -> (pe + step) % stuck.length)
                        .boxed()
                        .toList();
        };
    }

    /** The members of a mailbox that wait somewhere else. If there are none, the mailbox will move on by itself. */
    private List<Integer> absentees(Stuck wait) {
        return wait.members.stream()
                .filter(member -> stuck[member] == null
                        || stuck[member].kind != ON_MAILBOX
                        || stuck[member].subject != wait.subject)
                .toList();
    }
}
