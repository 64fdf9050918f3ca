/**
 * The binding to libfabric: loading it, the choice of a provider and an adapter, and one endpoint that meets whatever its
 * provider demands of registrations and addresses.
 *
 * <p>The domain is opened with {@code FI_THREAD_DOMAIN}, so all calls on it are made under {@code FabricEndpoint.lock}.
 */
package dev.jshmem.btl.ofi.fabric;
