package dev.jshmem.btl;

import dev.jshmem.ShmemException;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;

/** Checks a transport's numeric parameter at init. */
public final class ParameterRange {
    private ParameterRange() {}

    public static int read(int pe, Parameters parameters, Parameter parameter, int least, int most) {
        long value = parameters.number(parameter);
        if (value < least || value > most) {
            throw new ShmemException("PE " + pe + ": init: " + parameter.key() + " is " + value + " (from "
                    + parameters.origin(parameter) + "). Choose from " + least + " to " + most + ".");
        }
        return (int) value;
    }
}
