package dev.jshmem.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.testsupport.Replay;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** jqwik finds {@code SeededProperties} as a service, and would say nothing if it did not. */
class SeedTest {
    @Property
    @AddLifecycleHook(ExpectReplay.class)
    boolean aFailureNamesTheSeedThatItRanWith(@ForAll int value) {
        return value < 100;
    }

    static final class ExpectReplay implements AroundPropertyHook {
        /** Outside the hook under test. */
        @Override
        public int aroundPropertyProximity() {
            return -1;
        }

        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
            PropertyExecutionResult result = property.execute();
            assertEquals(Long.toString(Replay.SEED), result.seed().orElseThrow());
            String line = result.throwable()
                    .orElseThrow()
                    .getMessage()
                    .lines()
                    .findFirst()
                    .orElseThrow();
            assertTrue(line.startsWith("Replay: bin/mvn test -pl test-suite -am "), line);
            assertTrue(line.contains(" '-Dtest=SeedTest#aFailureNamesTheSeedThatItRanWith' "), line);
            assertTrue(line.contains(" -Dsuite.seed=" + Replay.SEED), line);
            return result.mapToSuccessful();
        }
    }
}
