package dev.jshmem.tools.profile.recording;

import dev.jshmem.tool.Block;
import dev.jshmem.tools.profile.data.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Numbers the names of one PE's arrays, so that the other books can be tables. Arrays of one name share a number. */
final class NamedArrays {
    static final int UNNAMED = 0;

    /** With {@link #UNNAMED}, and one for the names past the limit. */
    static final int NUMBERS = Usage.MAX_NAMES + 2;

    /** Of the named blocks that are alive, by id. */
    private final Map<Integer, Integer> numbers = new ConcurrentHashMap<>();

    private final List<String> names = new ArrayList<>(List.of(""));

    /** Returns the name's number. */
    synchronized int named(Block block, String name) {
        String kept = names.size() <= Usage.MAX_NAMES || names.contains(name) ? name : Usage.FURTHER_ARRAYS;
        if (!names.contains(kept)) {
            names.add(kept);
        }
        int number = names.indexOf(kept);
        numbers.put(block.id(), number);
        return number;
    }

    void freed(Block block) {
        numbers.remove(block.id());
    }

    int numberOf(@Nullable Block block) {
        return block == null || numbers.isEmpty() ? UNNAMED : numbers.getOrDefault(block.id(), UNNAMED);
    }

    /** By number. */
    synchronized List<String> names() {
        return List.copyOf(names);
    }
}
