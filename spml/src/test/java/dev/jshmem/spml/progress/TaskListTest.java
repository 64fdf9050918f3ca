package dev.jshmem.spml.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class TaskListTest {
    private final TaskList list = new TaskList();

    /** Its body takes the number of the run, and says whether it must run again. */
    private static final class Counted extends Task {
        private final IntPredicate body;
        private int runs;

        Counted(IntPredicate body) {
            this.body = body;
        }

        @Override
        protected boolean runTask() {
            return body.test(++runs);
        }
    }

    private final Counted addsItself = new Counted(run -> run == 1 && !list.add(this.addsItself));

    @Test
    void aTaskIsListedOnceAndRunsUntilItHasFinished() {
        Counted task = new Counted(run -> run < 3);
        assertTrue(list.add(task));
        assertFalse(list.add(task));
        list.runAll();
        assertEquals(1, task.runs);
        assertTrue(list.hasUnfinished());
        runToTheEnd();
        assertEquals(3, task.runs);
    }

    @Test
    void workThatIsAddedDuringTheLastRunIsNotLost() {
        list.add(addsItself);
        runToTheEnd();
        assertEquals(2, addsItself.runs);
    }

    @Test
    void anErrorLosesNoTask() {
        Counted before = new Counted(_ -> false);
        Counted after = new Counted(_ -> false);
        Counted throwing = new Counted(run -> {
            if (run == 1) {
                throw new OutOfMemoryError();
            }
            return false;
        });
        list.add(before);
        list.add(throwing);
        list.add(after);
        assertThrows(OutOfMemoryError.class, list::runAll);
        runToTheEnd();
        assertEquals("1 2 1", before.runs + " " + throwing.runs + " " + after.runs);
    }

    private void runToTheEnd() {
        for (int turn = 0; turn < 10; turn++) {
            list.runAll();
        }
        assertFalse(list.hasUnfinished());
    }
}
