package dev.jshmem.testsupport;

import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * Gives every jqwik property the run's seed, and puts the command that replays it into a failure. jqwik has no setting
 * for that. It finds this hook as a service.
 */
public final class SeededProperties implements AroundPropertyHook {
    public SeededProperties() {}

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
        context.attributes().setSeed(Long.toString(Replay.SEED));
        context.attributes().setAfterFailure(AfterFailureMode.RANDOM_SEED); // an earlier run has no say
        PropertyExecutionResult result = property.execute();
        if (result.status() != PropertyExecutionResult.Status.FAILED) {
            return result;
        }
        Throwable cause = result.throwable().orElseThrow();
        String replay =
                Replay.command(context.containerClass(), context.targetMethod().getName());
        return result.mapToFailed(new AssertionError(replay + "\n" + cause, cause));
    }
}
