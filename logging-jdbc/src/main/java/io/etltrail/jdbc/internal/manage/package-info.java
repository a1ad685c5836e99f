/** What changes the store without a journal: watermarks, retention and an operator's commands. Depends on {@code sql}. */
@NullMarked
package io.etltrail.jdbc.internal.manage;

import org.jspecify.annotations.NullMarked;
