/** What can be asked of the index. The command line and the dashboard show the same answers. */
@NullMarked
package io.icewake.console.question;

import org.jspecify.annotations.NullMarked;
