import ClimbSkills from './skills.js';

export default class Climb extends ClimbSkills {
  static override summary = 'Raise a score in small verified steps; with no subcommand, the same as climb skills';
}
