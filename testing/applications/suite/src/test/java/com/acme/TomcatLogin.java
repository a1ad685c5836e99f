package com.acme;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.security.Principal;
import java.util.List;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.authenticator.BasicAuthenticator;
import org.apache.catalina.realm.GenericPrincipal;
import org.apache.catalina.realm.RealmBase;
import org.apache.tomcat.util.descriptor.web.LoginConfig;
import org.springframework.util.ReflectionUtils;

/** Tomcat's own Basic login, with the one user ann. */
final class TomcatLogin extends RealmBase {

    /** By reflection, since the factory and its customizers are in another package in each line of Boot. */
    static void addTo(Object factory) {
        Method add = Stream.of(factory.getClass().getMethods())
                .filter(method -> method.getName().equals("addContextCustomizers"))
                .findFirst()
                .orElseThrow();
        Class<?> type = add.getParameterTypes()[0].getComponentType();
        Object customizers = Array.newInstance(type, 1);
        Array.set(
                customizers,
                0,
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
                    if (method.getDeclaringClass() == Object.class) {
                        return method.invoke(factory, args);
                    }
                    secure((Context) args[0]);
                    return null;
                }));
        ReflectionUtils.invokeMethod(add, factory, customizers);
    }

    private static void secure(Context context) {
        context.setRealm(new TomcatLogin());
        context.setLoginConfig(new LoginConfig("BASIC", "shop", null, null));
        context.setPreemptiveAuthentication(true);
        context.getPipeline().addValve(new BasicAuthenticator());
    }

    @Override
    public Principal authenticate(String user, String password) {
        return user.equals("ann") && password.equals(getPassword(user)) ? getPrincipal(user) : null;
    }

    @Override
    protected String getPassword(String user) {
        return "pw";
    }

    @Override
    protected Principal getPrincipal(String user) {
        return new GenericPrincipal(user, List.of());
    }
}
