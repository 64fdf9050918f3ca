package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jshmem.Codec;
import dev.jshmem.Shmem;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A route reads an {@code ArrayList} in batches, and must still notice a change as an iterator would. */
@Timeout(60)
class RouteChangesTest {
    private static final Codec<Integer> INTS = Codec.of(Integer.class);

    @ParameterizedTest
    @ValueSource(ints = {1, 128, 129, 250})
    void aFunctionThatChangesTheListIsRefused(int size) {
        List<Integer> numbers = IntStream.range(0, size).boxed().toList();
        Shmem.run(1, shmem -> {
            for (int changeAt : new int[] {0, size - 1}) {
                List<Integer> list = new ArrayList<>(numbers);
                assertThrows(
                        ConcurrentModificationException.class,
                        () -> shmem.world().route(INTS, list, number -> {
                            if (number == changeAt) {
                                list.removeFirst();
                            }
                            return 0;
                        }));
            }
            assertEquals(numbers, shmem.world().route(INTS, new ArrayList<>(numbers), _ -> 0));
        });
    }
}
