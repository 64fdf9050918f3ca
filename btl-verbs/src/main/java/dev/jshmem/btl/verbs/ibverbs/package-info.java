/**
 * The device as libibverbs gives it: the search for a port, the creation of queue pairs and their changes of state, and
 * the calls that post and poll. Only this package calls the library, for which a model can stand in.
 *
 * <p>The threading rules are those of {@link dev.jshmem.btl.verbs.device.Device}. The one lock here is the monitor of
 * {@code DeviceObjects}, apart from the one that keeps a wake-up from writing to a closed descriptor.
 */
package dev.jshmem.btl.verbs.ibverbs;
