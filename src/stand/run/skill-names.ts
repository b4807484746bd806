import type { SkillSet } from '../../skills/types.js';
import type { Solver } from '../solver/types.js';
import type { Task } from '../tasks/types.js';

/** Returns a skill's declared name, given that name or its directory's. Any other text is returned unchanged. */
export type SkillNameLookup = (nameOrDirectory: string) => string;

export function createSkillNameResolver(skillSet: SkillSet | undefined): SkillNameLookup {
  const skills = skillSet?.skills ?? [];
  const names = new Map(
    (['directoryName', 'name'] as const).flatMap((key) => skills.map((skill) => [skill[key], skill.name])),
  );
  return (nameOrDirectory) => names.get(nameOrDirectory) ?? nameOrDirectory;
}

export function resolveExpectedSkills(task: Task, resolveName: SkillNameLookup): Task {
  const { expectedSkills } = task;
  if (!expectedSkills) return task;
  return { ...task, expectedSkills: { ...expectedSkills, names: [...new Set(expectedSkills.names.map(resolveName))] } };
}

/**
 * Wraps `solver` so that its reports use declared skill names, as lint and eval do. Some agents report a skill's
 * directory name.
 */
export function resolveReportedSkills(solver: Solver, resolveName: SkillNameLookup): Solver {
  return {
    ...solver,
    async begin(assignment) {
      const conversation = await solver.begin(assignment);
      return {
        ...conversation,
        async sendPrompt(prompt) {
          const output = await conversation.sendPrompt(prompt);
          const skills = output.report.skills.map((skill) => ({ ...skill, name: resolveName(skill.name) }));
          const tickets = output.report.tickets.map((ticket) => ({
            ...ticket,
            context: { ...ticket.context, skill: resolveName(ticket.context.skill) },
          }));
          return { ...output, report: { ...output.report, skills, tickets } };
        },
      };
    },
  };
}
