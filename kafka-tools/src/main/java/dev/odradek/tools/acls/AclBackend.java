package dev.odradek.tools.acls;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.zk.AclStore;
import dev.odradek.server.zk.ZkClient;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** Where the ACLs are read and changed: through a broker, or in ZooKeeper. */
public interface AclBackend extends AutoCloseable {
    Collection<AclBinding> describe(AclBindingFilter filter) throws ExecutionException, InterruptedException;

    void add(List<AclBinding> acls) throws ExecutionException, InterruptedException;

    /** Returns those that were removed. */
    Collection<AclBinding> remove(List<AclBindingFilter> filters) throws ExecutionException, InterruptedException;

    @Override
    void close();

    record ThroughBroker(Admin admin) implements AclBackend {
        @Override
        public Collection<AclBinding> describe(AclBindingFilter filter)
                throws ExecutionException, InterruptedException {
            return admin.describeAcls(filter).values().get();
        }

        @Override
        public void add(List<AclBinding> acls) throws ExecutionException, InterruptedException {
            admin.createAcls(acls).all().get();
        }

        @Override
        public Collection<AclBinding> remove(List<AclBindingFilter> filters)
                throws ExecutionException, InterruptedException {
            return admin.deleteAcls(filters).all().get();
        }

        @Override
        public void close() {
            admin.close();
        }
    }

    /** Owns the client. */
    final class InZooKeeper implements AclBackend {
        private final ZkClient zk;
        private final AclStore store;

        public InZooKeeper(ZkClient zk) {
            this.zk = zk;
            try {
                this.store = AclStore.follow(zk);
            } catch (RuntimeException e) {
                zk.close();
                throw e;
            }
        }

        @Override
        public Collection<AclBinding> describe(AclBindingFilter filter) {
            return store.describe(filter);
        }

        @Override
        public void add(List<AclBinding> acls) {
            Map<AclBinding, RefusedException> refusals = store.add(acls);
            if (!refusals.isEmpty()) {
                throw refusals.values().iterator().next();
            }
        }

        @Override
        public Collection<AclBinding> remove(List<AclBindingFilter> filters) {
            return store.remove(filters).stream().flatMap(List::stream).toList();
        }

        @Override
        public void close() {
            zk.close();
        }
    }
}
